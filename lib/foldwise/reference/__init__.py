"""Reference implementations: the answers to the exercises, and tools for your own data."""
