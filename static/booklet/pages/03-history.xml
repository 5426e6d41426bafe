<page section="History">
  <h1>Salt, sails and one very wet night</h1>
  <lead>No battle was fought here and no monarch is known to have slept. The town has had to make
    do with the weather, which has been eventful enough.</lead>
  <row widths="1 2">
    <col><picture name="salt"/></col>
    <col>
      <h2>1214 · White gold</h2>
      <p>The first record of the place is a complaint about smoke. Families camped on the marsh each
        summer, boiling brine in shallow lead pans, and the abbey downwind could not dry its linen.
        The quarrel was settled for twelve sacks of salt a year. Within a generation the huts had
        chimneys, the track had a name, and people had stopped going home for the winter.</p>
    </col>
  </row>
  <row widths="2 1">
    <col>
      <h2>1640 · The herring years</h2>
      <p>When the shoals moved inshore, a village with salt to spare found itself suddenly rich.
        Ninety sail worked out of the river, and it was said that a dog could cross to the far bank
        by jumping from deck to deck. Barrels went south and came back full of oranges, roof tiles
        and ideas. Nearly every handsome doorway you will pass was paid for in fish.</p>
    </col>
    <col><picture name="herring"/></col>
  </row>
  <row widths="1 2">
    <col><picture name="flood"/></col>
    <col>
      <h2>1811 · The sea comes in</h2>
      <p>A November gale met the highest tide of the autumn and took away the lower town between
        supper and dawn. The chapel bell had rung in time, and everyone watched from the hill. They
        rebuilt in stone, further up, linking the new terraces with long flights of steps. A line
        of blue tiles along Fore Street shows how high the water stood.</p>
    </col>
  </row>
  <row widths="2 1">
    <col>
      <h2>1887 · Visitors by steam</h2>
      <p>The herring left as abruptly as they had arrived, and for thirty years grass grew on the
        quay. Then the branch line opened, bringing painters, who liked the decay, and after them
        holidaymakers, who liked the paintings. Sail lofts turned into studios and tea rooms. Too
        poor to modernise when it was fashionable, Wrenmouth woke up to find itself
        picturesque.</p>
    </col>
    <col><picture name="railway"/></col>
  </row>
  <note>
    <p><b>Read the originals.</b> Ledgers, charts and the abbey’s indignant letter are in
      the town archive, open on Wednesdays. Reserve a desk at
      <a href="https://example.org/wrenmouth/archive">example.org/wrenmouth/archive</a>.</p>
  </note>
</page>
