// The report of a bank that the real binary has learnt, as Chromium shows it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <boost/json/parse.hpp>
#include <boost/json/value_to.hpp>

#include "tests/tools/harness/process.h"

namespace levin::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr std::string_view kMarkup =
    "</script><img src=x onerror=document.body.remove()><!--{bank}";

std::string ReportOf(const TempBank& bank) {
  const TempBank folder;
  EXPECT_EQ(Levin({"report", "--bank", bank.path(), "-o", folder.PathOf("r.html")}).status, 0);
  return folder.Read("r.html");
}

// What a script saw in a page.
class Visit {
 public:
  // `script` calls see(name, strings). It can use texts(selector), click(selector) and
  // type(selector, text). The window is as narrow as Chromium allows.
  Visit(const std::string& page, std::string_view script) {
    constexpr std::string_view kBefore = R"(<script>
      const seen = {errors: []};
      window.onerror = (message) => seen.errors.push(message);
    </script>)";
    constexpr std::string_view kAfter = R"(<script>
      const see = (name, strings) => seen[name] = strings.map(String);
      const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
      const send = (selector, event) => document.querySelector(selector).dispatchEvent(new Event(event));
      const click = (selector) => send(selector, 'click');
      function type(selector, text) {{
        document.querySelector(selector).value = text;
        send(selector, 'input');
      }}
      {}
    </script><script>
      document.documentElement.textContent = 'SEEN' + JSON.stringify(seen).replace(
          /[<>&]/g, (c) => '\\u00' + c.charCodeAt(0).toString(16)) + 'SEEN';
    </script>)";
    TempBank folder;
    const size_t body = page.find("<body>");
    const std::string path =
        folder.Write("page.html", fmt::format("{}{}{}{}", page.substr(0, body), kBefore,
                                              page.substr(body), fmt::format(kAfter, script)));
    const Exit browser =
        Process({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-proxy-server",
                 "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
                 "--user-data-dir=" + folder.PathOf("profile"), "--window-size=500,800",
                 "--dump-dom", "file://" + path})
            .Wait();
    const size_t start = browser.out.find("SEEN") + 4;
    seen_ = boost::json::parse(browser.out.substr(start, browser.out.rfind("SEEN") - start));
    EXPECT_THAT((*this)["errors"], IsEmpty());
  }

  std::vector<std::string> operator[](std::string_view name) const {
    return value_to<std::vector<std::string>>(seen_.at(name));
  }

 private:
  boost::json::value seen_;
};

TEST(Report, ShowsSearchesAndSortsABank) {
  TempBank bank({
      {"levin.yaml", "{primitives: [map], define: [{name: '<b>&lt', code: (lambda (n) (+ n n))}]}"},
      {"fluke.yaml", "{examples: [{input: 500, output: 2000}], tests: [{input: 1, output: 0}]}"},
      {"hopeless.yaml", "examples: [{input: 1, output: true}]"},
      {"wrong.yaml", "examples: 3"},
  });
  bank.Write(
      "<i>doubles.yaml",
      fmt::format(
          "description: '{}'\n{}", kMarkup,
          "examples: [{input: [1, 20, 300], output: [2, 40, 600]}, {input: [41], output: [82]}]"));
  ASSERT_EQ(Levin({"learn", bank.path(), "--sweeps", "6"}).status, 0);

  const Visit visit(ReportOf(bank), R"(
      const ids = () => texts('#problems td b');
      see('first', ids());
      see('notes', texts('.note'));
      see('descriptions', texts('td:first-child p').filter(Boolean));
      see('markup', texts('img, i'));
      see('nodes', texts('#graph .node text'));
      see('overflow', [document.documentElement.scrollWidth > innerWidth]);
      click('[data-key=id]');
      click('[data-key=id]');
      see('sorted', ids());
      type('#problems input', 'ONERROR map');
      see('found', ids());
      type('#problems input', '');
      click('#counts .unsolved');
      see('unsolved', ids());
      click('#function0');
      see('entry', texts('article:first-child > *'));
      click('article .link');
      see('user', ids());
  )");
  EXPECT_THAT(visit["first"], ElementsAre("wrong", "fluke", "hopeless", "<i>doubles"));
  EXPECT_THAT(visit["notes"], AllOf(Contains(HasSubstr("wrong.yaml:1:")),
                                    Contains("Test 1 {input: 1, output: 0} gives 4")));
  EXPECT_THAT(visit["descriptions"], ElementsAre(kMarkup));
  EXPECT_THAT(visit["markup"], IsEmpty());
  EXPECT_THAT(visit["nodes"], Contains("<b>&lt"));
  EXPECT_THAT(visit["overflow"], ElementsAre("false"));
  EXPECT_THAT(visit["sorted"], ElementsAre("wrong", "hopeless", "fluke", "<i>doubles"));
  EXPECT_THAT(visit["found"], ElementsAre("<i>doubles"));
  EXPECT_THAT(visit["unsolved"], ElementsAre("hopeless"));
  EXPECT_THAT(visit["entry"], AllOf(Contains("<b>&ltdefined"), Contains(HasSubstr("(+ x x)")),
                                    Contains(HasSubstr("<i>doubles"))));
  EXPECT_THAT(visit["user"], testing::SizeIs(1));
}

TEST(Report, MarksPromotionsOnTheCurve) {
  TempBank bank({{"levin.yaml", "{primitives: [map, reverse, '*', +], constants: [1, 2, 3, 4]}"}});
  for (int k = 1; k <= 4; ++k) {
    bank.Write(fmt::format("p{}.yaml", k),
               fmt::format("examples: [{{input: [30, 10, 50], output: [250{0}, 10{0}, 90{0}]}}, "
                           "{{input: [20, 70], output: [490{0}, 40{0}]}}]",
                           k));
  }
  ASSERT_EQ(Levin({"learn", bank.path(), "--sweeps", "10"}).status, 0);
  const Visit visit(ReportOf(bank), R"(
      see('rises', [...document.querySelectorAll('.curve')].map((c) => c.getBBox().height > 50));
      click('.promotion');
      see('promoted', texts('article:first-child .tag'));
  )");
  EXPECT_THAT(visit["rises"], ElementsAre("true", "true"));
  EXPECT_THAT(visit["promoted"], ElementsAre("mined"));
}

TEST(Report, DrawsALongTableAPageAtATime) {
  TempBank bank;
  for (int i = 0; i < 120; ++i)
    bank.Write(fmt::format("p{}.yaml", i), "examples: [{input: 1, output: 2}]");
  const Visit visit(ReportOf(bank), R"(
      const counts = [texts('tbody tr').length];
      click('#problems footer button');
      see('rows', [...counts, texts('tbody tr').length]);
      type('#problems input', 'p119');
      see('found', texts('#problems td b'));
      see('graph', texts('#graph-note'));
  )");
  EXPECT_THAT(visit["rows"], ElementsAre("12", "24"));
  EXPECT_THAT(visit["found"], ElementsAre("p119"));
  EXPECT_THAT(visit["graph"], ElementsAre("The library is empty."));
}

TEST(Report, SaysWhenGraphvizIsMissing) {
  const TempBank bank({{"levin.yaml", "define: [{name: same, code: (lambda (x) x)}]"}});
  std::vector<std::string> command =
      LevinCommand({"report", "--bank", bank.path(), "-o", bank.PathOf("r.html")});
  command.insert(command.begin(), {"env", "PATH=" + bank.path()});
  EXPECT_EQ(Process(command).Wait().status, 0);
  EXPECT_THAT(bank.Read("r.html"), HasSubstr("Graphviz's dot is missing"));
}

}  // namespace
}  // namespace levin::test
