"""The dataset that scheduled runs keep fresh.

Exports settle in the `inbox`. `intake` gives their rows a place (`matching`, `placing`) and adds
them to the `history`, from which the `archive` has the newest copy of each review. A model's
`findings` are kept beside it, so that no text is scored twice. The `tables` that people read are
built from both, and replaced in one step. `removal` takes things out, and `recovery` mends.

Each step is safe to repeat, which is all that recovery from a kill takes. The caller lets one
process at a time change a dataset.
"""
