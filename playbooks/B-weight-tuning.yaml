letter: B
name: Graph-Boost Weight Tuning
metric: Memory Recall
first_for: CRITICAL
goal: Move the search weights toward values that do better on held-out recall cases.
operator: tune_weights
proof: held_out_recall
writes: {tunings: 50}
upkeep: true
