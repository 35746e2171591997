// The rules, by the file that holds each mechanism. rules.cc names and orders them.
#pragma once

#include "scheduler/search/split.h"

namespace levin::search {

// inverses.cc
void InvertBuiltin(Split& split);
void InvertConstructor(Split& split);
void LearnTable(Split& split);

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
void SplitByFormat(Split& split);
void FindFormatTest(Split& split);
void SplitByConnective(Split& split);
void FitThreshold(Split& split);
void InvertEquality(Split& split);

// naming.cc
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
bool StartsWithAnInput(const Task& task);
void FollowStates(Split& split);

// fold.cc
void InvertFold(Split& split);
void PeelFold(Split& split);

// trees.cc
void DeduceTreeFold(Split& split);
void TryTreeFolds(Split& split);

// concatenation.cc
void InvertConcatenation(Split& split);
void ConcatenateText(Split& split);

// arithmetic.cc
void InvertArithmetic(Split& split);
void FitRates(Split& split);
void SplitIntoTiers(Split& split);

// summary.cc
void InvertSummary(Split& split);

// rewriting.cc
bool IsRewriting(const Task& task);
void InvertRewrite(Split& split);

}  // namespace levin::search
