"""The joint aspect-sentiment topic embedding (JASen, equations 1-9)."""
