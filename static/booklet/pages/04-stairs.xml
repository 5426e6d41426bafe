<page section="First walk">
  <h1>Up the Seven Stairs</h1>
  <lead>A mile and a quarter, 365 steps and about an hour, not counting the time you will spend
    pretending to admire the view while you get your breath back.</lead>
  <row>
    <col>
      <h2>From the quay</h2>
      <p>Stand with your back to the Custom House and take the opening beside the chandlery.
        <b>Wet Stair</b> begins below the high water mark, so keep to the side with the handrail.
        At its head turn left, duck under the arch, and climb <b>Coopers’ Stair</b>, where a groove
        worn down the centre shows how the barrels travelled.</p>
      <p>You emerge in a corner of the square. Pass behind the pump and look for a gap no wider
        than a wheelbarrow: this is <b>Thin Stair</b>, on which it is good manners to call out
        before starting. Whoever is going up has right of way, unless the other party is carrying
        a cake.</p>
      <p>Broad, shallow <b>Donkey Stair</b> comes as a relief. Halfway along it a spring runs into
        a stone trough, cold enough in August to make your wrists ache.</p>
      <note>
        <h2>Without the steps</h2>
        <p>A small electric bus leaves the slipway every half hour for the summit and has room for
          two wheelchairs. The upper terrace is level, paved and well supplied with benches, of
          which the green one keeps the sun longest.</p>
      </note>
    </col>
    <col>
      <picture name="stairs"/>
      <caption>Looking up Lantern Stair towards the chapel.</caption>
      <h2>Over the top</h2>
      <p>Cross the old ropewalk, dead straight and three hundred yards long, to reach <b>Pear Tree
        Stair</b>. Fruit that hangs over the wall belongs by tradition to whoever is passing.
        <b>Lantern Stair</b> follows, with an iron bracket at every turn, and then the short, cruel
        <b>Last Gasp</b> delivers you to the churchyard gate.</p>
      <p>Step inside to see the model ships hanging from the rafters, each given in thanks for a
        safe return. The easy way down is by Orchard Road.</p>
    </col>
  </row>
  <picture name="climb"/>
</page>
