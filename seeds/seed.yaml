# Only goal and acceptance_criteria are required. Seal it before the work starts:
#   zouroboros seed seal seed.yaml --artifact .

goal: Let people join a waiting list when a workshop is full

constraints:
  - No new dependency

acceptance_criteria:
  # A check is a shell command, run in the artifact, that exits 0 when the criterion holds.
  - text: Booking a full workshop puts the person on its waiting list
    check: python3 -m unittest tests.test_waiting_list
  # A criterion with no check is judged by a model, on evidence quoted from the files.
  - A cancellation gives the seat to whoever has waited longest

assumptions:
  - The waiting list has no limit

ontology:
  name: WaitingList
  description: The people who want a seat in one full workshop, in order of arrival
  fields:
    - {name: workshop, type: string, description: The workshop's id}
    - {name: people, type: list, description: Oldest first}

evaluation_principles:
  - {name: correctness, description: It does what was asked, weight: 0.4}
  - {name: completeness, description: Nothing is left unfinished, weight: 0.3}
  - {name: quality, description: The implementation is sound, weight: 0.3}

exit_conditions:
  - {name: all_met, description: Every criterion is met, criteria: evaluate says APPROVED}
