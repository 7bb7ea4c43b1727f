letter: A
name: Fixture Expansion
metric: Memory Recall
first_for: WARNING
goal: Add recall cases from real use, so that recall is measured on more of it.
operator: add_cases
proof: none
writes: {recall_cases: 10}
upkeep: true
