"""The rules of Trente et Quarante, and nothing else."""
