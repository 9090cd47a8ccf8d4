"""The teachers, and the pseudo-labels that they make for the students."""
