"""Input: dice notation and dice files."""
