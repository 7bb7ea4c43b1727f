letter: J
name: Procedure Regeneration
metric: Procedure Freshness
first_for: CRITICAL
goal: Record sequences of commands that keep succeeding as procedures.
operator: add_routines
proof: later_episodes
writes: {procedures: 3}
upkeep: true
