// The rules, by the file that holds each mechanism. rules.cc names and orders them.
#pragma once

#include "scheduler/search/split.h"

namespace levin::search {

// inverses.cc
void InvertBuiltin(Split& split);
void InvertFields(Split& split);

// alignment.cc
void AlignMap(Split& split);
void AlignFilter(Split& split);
void AlignScan(Split& split);
void AlignGroups(Split& split);
void AlignCuts(Split& split);
void AlignParts(Split& split);
void AlignZip(Split& split);
void AlignSieve(Split& split);

// cases.cc
void SplitIntoCases(Split& split);
void SplitByConnective(Split& split);
void FitThreshold(Split& split);

// formats.cc
void SplitByFormat(Split& split);
void FindFormatTest(Split& split);

// naming.cc
void NameHolder(Split& split);
void NameNumeral(Split& split);
void NameDateParts(Split& split);

// loops.cc
void InvertUntil(Split& split);
void InvertUnfold(Split& split);
bool GivesCounts(const Task& task);
void CountRounds(Split& split);

// recursion.cc
bool HasScatteredCounts(const Task& task);
void GuessSelfCalls(Split& split);
bool HasTwoLists(const Task& task);
void WalkTwoLists(Split& split);
void EditTree(Split& split);

// fold.cc
void InvertFold(Split& split);
void PeelFold(Split& split);

// records.cc
void InvertConstructor(Split& split);
void AlignInnerLists(Split& split);
void LearnTable(Split& split);

// rates.cc
void FitRates(Split& split);
void SplitIntoTiers(Split& split);

// trees.cc
void DeduceTreeFold(Split& split);
void TryTreeFolds(Split& split);

// concatenation.cc
void InvertConcatenation(Split& split);
void ConcatenateText(Split& split);

// Each in the file of its name.
void InvertArithmetic(Split& split);
void InvertSummary(Split& split);

// rewriting.cc
bool IsRewriting(const Task& task);
void InvertRewrite(Split& split);

}  // namespace levin::search
