"""The published benchmarks: their files, running them, and scoring as the papers do."""
