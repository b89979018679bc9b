"""The project: a CLDF Wordlist that holds the words, every judgement, and the history of edits."""
