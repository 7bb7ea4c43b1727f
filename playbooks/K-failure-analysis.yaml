letter: K
name: Failure Root-Cause Analysis
metric: Episode Velocity
first_for: WARNING
goal: Group the failures of the last 14 days by cause, with examples.
operator: report_causes
proof: none
