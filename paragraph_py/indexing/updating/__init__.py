"""Making a new pack from existing ones: adding files, new editions, merging and removing.

1. `recovery` opens the pack that is about to be replaced, even if it is damaged.
2. `identity` decides which old document each new one is an edition of, and `naming` names the rest.
3. `adding` or `merging` puts the documents into a builder, by `copying` those that stay.
4. `update.PackUpdate` is told of every old document that is replaced or dropped. It moves its
   `hotspots` to the new edition, and keeps its `earlier_pages` if that was asked for.
5. `notices` tells the publisher what could not be kept.
"""
