<page section="Museum">
  <h1>The Tide Mill Museum</h1>
  <lead>For three hundred years this building has been powered by the moon. It is the only museum
    we know whose main exhibit can be bought by the bag and baked.</lead>
  <row>
    <col>
      <h2>How it works</h2>
      <p>The rising sea pushes open a pair of gates and fills the pond. When it turns, the gates
        swing shut under their own weight, trapping the water. Three hours later there is enough of
        a drop to raise the sluice, and the whole house begins to creak like a ship.</p>
    </col>
    <col>
      <h2>When to come</h2>
      <p>Milling starts about fifty minutes later each day, which is why millers were famous for
        being awake at odd hours and short of temper. A red flag flies from the hoist whenever the
        stones are running. Arrive a little earlier and you may be asked to pull the lever.</p>
    </col>
  </row>
  <picture name="mill"/>
  <row widths="3 2">
    <col>
      <h2>Three floors, bottom to top</h2>
      <p><b>The wheel room</b> is dim, damp and thrilling. Its gears have teeth of apple wood, made
        to break before anything more expensive does. Put a hand on the main shaft to feel the
        estuary going past.</p>
      <p><b>The stone floor</b> tells the story of the fleet through things that people kept:
        knitted jerseys, a biscuit from 1790, and a compass that has always been eleven degrees
        wrong.</p>
      <p><b>The loft</b> houses the Cabinet of Things Washed Up. Among its two thousand finds are a
        whale’s ear bone, most of a piano, and forty left boots. The right ones are believed to
        have landed on the opposite coast.</p>
    </col>
    <col>
      <note>
        <h2>Plan your visit</h2>
        <p>Open Tuesday to Sunday, ten until five; weekends only in January. Adults pay £7 and
          children nothing. A ticket lasts all week, so you can return when the wheel is
          turning.</p>
        <p>There is a lift to every level. Groups should book at
          <a href="https://example.org/wrenmouth/mill">example.org/wrenmouth/mill</a>.</p>
      </note>
    </col>
  </row>
  <row>
    <col>
      <h2>For younger millers</h2>
      <p>Collect an apron at the door, turn a hand quern until you have enough flour for a bun, and
        hunt for the nine carved mice hidden among the beams. Nobody has yet found the tenth.</p>
    </col>
    <col>
      <h2>Tea by the pond</h2>
      <p>The old cart shed serves scones whose ingredients have travelled some twenty yards. Take
        a table outside, where grey mullet cruise past hoping for crumbs.</p>
    </col>
  </row>
</page>
