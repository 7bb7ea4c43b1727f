"""Three-stage evaluation: mechanical checks, a judge held to its evidence, and a consensus. Each stage is a gate."""
