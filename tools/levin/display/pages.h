// Words the answers of tools/levin/query/ for people, so that a page never says more or less than
// --json.
#pragma once

#include <string>

#include "boost/json/value.hpp"

namespace levin {

// Both from DescribeBank. The second adds the state of an engine that is running.
std::string BankPage(const boost::json::object& bank);
std::string StatusPage(const boost::json::object& bank);
// From DescribeLibrary.
std::string LibraryPage(const boost::json::array& entries);
// From DetailProblem. A brief page leaves out the other forms of the program, and its users.
std::string ProblemPage(const boost::json::object& problem, bool brief = false);
// From DetailEntry.
std::string EntryPage(const boost::json::object& entry);
// From any object of strings.
std::string FieldsPage(const boost::json::object& fields);

}  // namespace levin
