"""Verification: from an aligned page to the probability that the frame shows it.

`evidence` measures a fit, with `word_changes`, `lines` and `keypoint_changes`, and `model`
turns the measurements into probabilities. `scoring` joins those two. `hypothesis` combines a page's
scored fits, `verifier` adds more of them while there is doubt, and `disambiguation` chooses among
pages that share their print.
"""
