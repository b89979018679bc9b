"""Sound laws: their notation, their discovery, and what they explain.

`descent` is the way in. To find a daughter's laws, `reflexes` aligns its words with the ancestor's,
`sites` lists each sound's cases, `search` and `polishing` choose conditions for them, and
`induction` makes rules of those. A linguist's own rules are read by `rule_file` and `parsing`.
`applying` and `stages` run words through rules of either kind, and `counting` lists each rule's
examples and exceptions.

A rule is the notation `a > b / c _ d`, and a law is a rule with its cases in the data. Its source
is what stands before the arrow, and its outcome what stands after it. A sound's elsewhere case is
its outcome where no condition holds. A cell is a sound of the ancestor's word, or a gap beside one,
where the daughter may insert something. A seat describes a sound's syllable: its stress, and
whether it is open.
"""
