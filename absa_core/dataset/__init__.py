"""The dataset that scheduled runs keep fresh.

Exports settle in the `inbox`, and their reviews go into the `archive`, one copy of each. A model's
`findings` are kept beside it, so that no text is scored twice. The `tables` that people read are
built from both, and replaced in one step.

Each step is safe to repeat, which is all that recovery from a kill takes. The caller lets one
process at a time change a dataset.
"""
