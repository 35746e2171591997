// What the guide is trained on, and when.
#pragma once

#include <cstddef>
#include <vector>

#include "scheduler/learning/guide/choices.h"
#include "scheduler/learning/knowledge.h"
#include "scheduler/search/attempt.h"

namespace levin {

// The price of a library entry before its uses are counted.
inline constexpr double kPriorEntryBits = 9;

// What the guide prices: the background, and then the entries that are called most.
Vocabulary GuidedVocabulary(const Knowledge& knowledge);

// Up to `count` of the library's solutions, the convincing ones first.
std::vector<const LibraryEntry*> SampleSolutions(const Library& library, size_t count);
Precedent PrecedentOf(const LibraryEntry& solution);

// Trains a new guide if the library has grown enough since the last, so that all the training of a
// run costs a few times as much as its last. Returns false if stopped.
bool TrainGuide(Knowledge& knowledge, const Checkpoint& checkpoint);

}  // namespace levin
