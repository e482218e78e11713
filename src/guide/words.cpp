// The sentences that explain an algorithm.
