"""Reports of banks that the real binary learnt, in Chromium. Needs `levin` on the PATH."""

import json
import shutil
import sqlite3
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path
from typing import Any

from browser import Browser

EXAMPLES = Path(__file__).parents[3] / "examples"
MARKUP = "</script><img src=x onerror=document.body.remove()><!--{bank}"
IDS = "#problems td b"
browser = Browser()
unittest.addModuleCleanup(browser.close)


def rows(*pairs: tuple[Any, Any]) -> list[dict[str, Any]]:
    return [{"input": given, "output": wanted} for given, wanted in pairs]


class ReportTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.bank = Path(folder.name, "bank")
        self.page = Path(folder.name, "report.html")
        self.bank.mkdir()

    def tearDown(self) -> None:
        self.assertEqual(browser.errors, [])

    def write(self, file: str, **keys: Any) -> None:
        (self.bank / file).write_text(json.dumps(keys))

    def learn(self, sweeps: int) -> Any:
        command = ["levin", "learn", str(self.bank), "--quiet", "--json", f"--sweeps={sweeps}"]
        return json.loads(subprocess.check_output(command))

    def open_report(self) -> None:
        subprocess.run(["levin", "report", "--bank", self.bank, "-o", self.page], check=True)
        browser.open(self.page)

    def open_troubled_bank(self) -> None:
        self.write("levin.yaml", primitives=["map", "reverse", "maximum", "last"],
                   define=[{"name": "<b>&lt", "code": "(lambda (n) (+ n n))"}])
        self.write("<i>doubles\u202e.json", description=MARKUP, examples=rows(
            *[(xs, [2 * x for x in xs]) for xs in
              ([1, 20, 300], [41], [], [-7, 55, 9, 1000], [63, 12], [8, 8, 907, -44, 5])]))
        self.write("fluke.json", examples=rows((500, 2000), (731, 2924)), tests=rows((1, 0)))
        self.write("best.json", examples=rows(([1, 4, 9], 9), ([2, 30], 30)))
        self.write("padded.json", examples=rows(("102.   ", "zq"), ("7", "wk")))
        self.write("stuck.json", examples=rows((1, True), (2, False)))
        self.write("wrong.json", examples=3)
        self.learn(6)
        self.open_report()

    def test_says_who_needs_a_person_and_what_to_do(self) -> None:
        self.open_troubled_bank()
        self.assertEqual(browser.texts("#headline"), ["5 of 6 problems need a person"])
        self.assertEqual(browser.texts("#counts b"), ["1", "1", "0", "1", "2", "1"])
        self.assertEqual(browser.texts(IDS),
                         ["wrong", "fluke", "best", "padded", "stuck", "<i>doubles\\u202e"])
        self.assertEqual(len(browser.texts(".step")), 5)
        wrong, fluke, best, padded, stuck, doubles = browser.texts("tbody tr")
        self.assertIn("Correct wrong.json", wrong)
        self.assertIn("test 1 {input: 1, output: 0} gives 4", fluke)
        self.assertIn("Which of these is right?", best)
        self.assertIn('{input: "102.   ", output: "zq"}', padded)
        self.assertNotIn("right on 0", padded)
        self.assertIn("Add a primitive or a definition", stuck)
        self.assertIn(MARKUP, doubles)
        self.assertEqual(browser.texts("img, i"), [])
        self.assertFalse(browser.value("document.documentElement.scrollWidth > innerWidth"))

    def test_every_view_has_an_address_and_the_keyboard_reaches_the_graph(self) -> None:
        self.open_troubled_bank()
        browser.click("#counts .untrusted")
        browser.load("Page.reload")
        self.assertEqual(browser.texts(IDS), ["best"])
        self.assertEqual(browser.texts("#problems .filter"), ["Only untrusted ✕"])
        browser.click("#problems .filter")
        browser.click("[data-key=id]")
        browser.click("[data-key=id]")
        self.assertEqual(browser.texts(IDS)[:3], ["wrong", "stuck", "padded"])

        browser.click("tr.overfit code a")
        self.assertEqual(browser.texts("#library h3"), ["<b>&lt"])
        browser.follow("history.back()")
        self.assertEqual(browser.texts(IDS)[0], "wrong")
        browser.type("#library input", "fluke")
        self.assertIn("Its problem fails its tests.", browser.texts("#library article")[0])
        browser.click("#library .links a")
        self.assertEqual(browser.texts(IDS), ["fluke"])
        browser.type("#problems input", "ONERROR map")
        self.assertEqual(browser.texts(IDS), ["<i>doubles\\u202e"])

        browser.value("[...document.querySelectorAll('#library a')].at(-1).focus()")
        browser.press("Tab")
        name = browser.value("document.activeElement.closest('#graph a').ariaLabel")
        browser.follow(key="Enter")
        self.assertEqual(browser.texts("#library h3"), [name])
        self.assertGreater(browser.value(
            "document.querySelector('#graph text').getBoundingClientRect().height"), 12)

    def test_two_nights_make_one_curve_and_the_discovery_comes_first(self) -> None:
        shutil.copytree(EXAMPLES / "bank", self.bank, dirs_exist_ok=True)
        self.learn(12)
        with closing(sqlite3.connect(self.bank / ".levin/store.db")) as store, store:
            store.execute("UPDATE events SET time = time - 86400")
        shutil.copy(EXAMPLES / "harder/same-direction.yaml", self.bank)
        summary = self.learn(12)
        self.open_report()

        best = json.loads(
            subprocess.check_output(["levin", "library", "--bank", self.bank, "--json"]))[0]
        self.assertIn("same-direction", best["opened"])
        self.assertIn(best["name"], browser.texts("#discoveries h3"))
        self.assertIn(best["values"][0], browser.texts("#discoveries .value"))
        self.assertEqual(len(browser.texts("#solved-chart .resumed")), 1)
        self.assertLess(browser.value("bank.points.at(-1).time"), 3600)
        self.assertEqual(browser.value("bank.points.at(-1).solved"), summary["counts"]["solved"])
        self.assertTrue(browser.value(
            "[...document.querySelectorAll('.curve')].every((c) => c.getBBox().height > 50)"))
        browser.click(".promotion")
        self.assertEqual(browser.texts("#library .tag"), ["mined"])

    def test_draws_a_page_at_a_time_and_an_exact_name_first(self) -> None:
        for i in range(120):
            self.write(f"p{i}.json", description="after p7", examples=rows((1, 2)))
        self.open_report()
        self.assertEqual(len(browser.texts(IDS)), 12)
        browser.value("document.querySelector('#problems footer button').click()")
        self.assertEqual(len(browser.texts(IDS)), 24)
        browser.type("#problems input", "p7")
        self.assertEqual(browser.texts(IDS)[:2], ["p7", "p0"])
        self.assertEqual(browser.texts("#graph-note"), ["The library is empty."])

    def test_says_when_graphviz_is_missing(self) -> None:
        self.write("levin.yaml", define=[{"name": "same", "code": "(lambda (x) x)"}])
        subprocess.run([str(shutil.which("levin")), "report", "--bank", self.bank, "-o", self.page],
                       env={"PATH": str(self.bank)}, check=True)
        self.assertIn("Graphviz's dot is missing", self.page.read_text())


if __name__ == "__main__":
    unittest.main()
