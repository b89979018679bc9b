"""The count decoder, which writes a target language's word from its cognates, sound by sound.

Nothing is trained on the user's data. `counts` tallies how the target's sounds correspond to each
witness's, in many contexts (`places`). `witnesses` looks those counts up for the words of a query.
While a word is written, `forward` tracks how far each witness has been read, `inputs` and
`neighbours` gather the evidence for the next sound, and a small shipped `network` weighs it.
`search` is the beam search around that, and `decoder` is the way in.

A place is a sound of a witness's word, or its end. A group is a cognate set together with its
near-duplicates. A query can leave its own group out of every count.

Comments give the shapes of arrays with these letters: Q queries, H hypotheses, W witnesses of a
query, I places of a witness, N places of all witnesses, K options for the next sound, and M
nearest neighbours.
"""
