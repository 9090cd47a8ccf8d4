"""Group opinions that say the same thing, and name each group in the customers' words."""
