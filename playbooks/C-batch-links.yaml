letter: C
name: Batch Wikilink Extraction
metric: Graph Connectivity
first_for: WARNING
goal: Link isolated facts to others that name the same file, symbol or entity.
operator: link_facts
proof: evidence_and_recall
writes: {links: 500}
