"""The Python client against the real daemon. Needs `levin` on the PATH."""

import gc
import shutil
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import levin

FLAGS = ["--threads", "1", "--sweeps", "6"]
GREET = [(name, name + "!") for name in ("Ada", "Grace Hopper", "Émilie", "Sophie Germain", "Al")]
SUMS = [(1, 2, 3), (40, 17, 57), (-8, 300, 292), (0, 5, 5), (1000, 234, 1234), (61, -90, -29)]


class ClientTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "deep" * 30, "bank")

    def test_three_lines_give_a_function_and_leave_nothing_behind(self) -> None:
        add = levin.learn(SUMS, timeout=None)
        self.assertEqual(add(20, 22), 42)
        path = add.bank.path
        del add
        gc.collect()
        self.assertFalse(path.exists())

    def test_only_the_starter_stops_the_daemon_and_what_was_learnt_stays(self) -> None:
        with levin.Bank(self.path, flags=FLAGS) as bank:
            bank.learn("greet", GREET, timeout=None, tests=[("x y", "x y!")])
            with levin.Bank(self.path, program="false") as guest:
                self.assertEqual(guest["greet"].detail()["tests_passed"], 1)
            with ThreadPoolExecutor(3) as pool:
                self.assertEqual(list(pool.map(bank["greet"], "abc")), ["a!", "b!", "c!"])
        with self.assertRaisesRegex(levin.Error, "no daemon"):
            bank.events()
        with levin.Bank(self.path, flags=FLAGS) as bank:
            self.assertEqual(bank["greet"]("again"), "again!")

    def test_a_copy_of_a_served_bank_gets_a_daemon_of_its_own(self) -> None:
        copy = self.path.with_name("copy")
        with levin.Bank(self.path, flags=FLAGS) as bank:
            (copy / ".levin").mkdir(parents=True)
            shutil.copy(self.path / ".levin/lock", copy / ".levin")
            with levin.Bank(copy, flags=FLAGS) as other:
                other.submit("greet", GREET)
            self.assertEqual(bank.call("problems"), [])

    def test_a_guest_outlives_a_restart_and_a_refused_message(self) -> None:
        with levin.Bank(self.path, flags=FLAGS):
            guest = levin.Bank(self.path)
            self.assertEqual(guest["car"]([4]), 4)
        with self.assertRaisesRegex(levin.Error, "no daemon"):
            guest["car"]([4])
        with levin.Bank(self.path, flags=FLAGS):
            self.assertEqual(guest["car"]([5]), 5)
            with self.assertRaisesRegex(levin.Error, "at most"):
                guest["length"]("x" * 5_000_000)
            self.assertEqual(guest["car"]([6]), 6)

    def test_a_doubtful_function_warns_until_it_has_examples_enough(self) -> None:
        with levin.Bank(self.path, flags=FLAGS) as bank:
            events = bank.events()
            with self.assertWarns(levin.UntrustedWarning):
                add = bank.learn("add", SUMS[:1], timeout=None)
            bank.add_examples("add", SUMS[1:])
            self.assertTrue(bank.wait("add")["trusted"])
            self.assertEqual(add(7, 8), 15)
            self.assertEqual(next(e["id"] for e in events if e["kind"] == "solved"), "add")

    def test_errors_carry_the_daemons_words(self) -> None:
        with self.assertRaisesRegex(levin.Error, "--threads"):
            levin.Bank(self.path, flags=["--threads", "none"])
        with levin.Bank(self.path, flags=FLAGS) as bank:
            with self.assertRaisesRegex(levin.Error, "contradicts"):
                bank.learn("torn", [(1, 2), (1, 3)])
            with self.assertRaisesRegex(levin.Error, "unsolved"):
                bank.learn("odd", [([1, 2], [907, 33, 5081]), ([2, 1], [64, 7719]),
                                   ([3], [1201, 88, 4]), ([1, 1, 4], [5, 9923, 310, 46]),
                                   ([5, 2], [238]), ([0], [6007, 19, 452])], timeout=None)
            with self.assertRaises(levin.Error) as failure:
                bank["car"]([])
            self.assertEqual(failure.exception.code, 1)
            with self.assertRaises(TypeError):
                bank.submit("text", ["ab"])
            self.assertEqual(bank["car"]([4]), 4)


if __name__ == "__main__":
    unittest.main()
