<page section="Landmark">
  <h1>The light on Gannet Point</h1>
  <lead>Two white flashes, a pause, then one more. People who grew up here say that they cannot get
    to sleep in a bedroom where the ceiling stays dark.</lead>
  <row widths="2 1">
    <col>
      <h2>Third time lucky</h2>
      <p>The first beacon was a basket of coals on a pole, and it blew out whenever it was needed.
        The second was built of timber and burned down, giving, by all accounts, an excellent
        light. The present tower dates from 1846. Its granite blocks are dovetailed like a piece of
        furniture, and in a full gale the top sways by the thickness of a coin.</p>
      <h2>Inside the lantern</h2>
      <p>A spiral of 112 iron treads winds past the oil store, the kitchen and a bedroom with
        curved bunks. At the top stands the lens, taller than a door and assembled from six hundred
        prisms. It weighs two tons, yet is so finely balanced that a child can set it moving with
        one finger. The lamp at its heart is now no bigger than a plum, and can be seen from
        eighteen miles away.</p>
      <h2>From the gallery</h2>
      <p>Hold on to your hat and step outside. The line of broken water to the south is the Kettle,
        a sandbank that has claimed sixty ships and is creeping east by a yard each year. Grey
        seals haul out there to doze. On clear days in early summer you may spot porpoises rolling
        in the channel, with gannets folding their wings and dropping among them like darts.</p>
      <h2>Stay the night</h2>
      <p>The last keepers left in 1988, and their cottage now sleeps four. It has thick walls, a
        good stove, a shelf of swollen paperbacks and no television. Earplugs are provided in case
        of fog. Dates for the following year are released each October at
        <a href="https://example.org/wrenmouth/cottage">example.org/wrenmouth/cottage</a>.</p>
    </col>
    <col>
      <picture name="lighthouse"/>
      <caption>The red bands were added so that the tower would show against snow, which has fallen
        twice since.</caption>
    </col>
  </row>
  <note>
    <p><b>Climbing the tower.</b> Guided ascents leave the yard on the hour, Easter to
      Hallowe’en, for eight people at a time. You need flat shoes and must be tall enough to see
      over the rail. From the harbour it is a breezy stroll of fifteen minutes along the
      shingle.</p>
  </note>
</page>
