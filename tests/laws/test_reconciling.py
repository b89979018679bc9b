"""A reflex counts for the sound that a law derives it from, wherever the alignment put it."""

import fevet


def test_a_reflex_among_lost_sounds_counts_for_its_law(data):
    """Yine has ʃ for *s before i in ʃale too, where *sij has left one sound."""
    found = fevet.sound_laws(data / "wordlists" / "carvalhopurus", "Yine", ancestor="ProtoPurus")
    (law,) = (law for law in found.laws if str(law).startswith("*s > ʃ"))
    assert law.count >= 12 and law.total == 13
