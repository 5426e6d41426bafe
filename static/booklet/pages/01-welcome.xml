<page section="Welcome">
  <h1>A town that keeps tide time</h1>
  <lead>The clock on the Corn Hall has a single hand, and it points to the height of the water.
    Nobody has ever asked for a second one.</lead>
  <row>
    <col>
      <p>Some four thousand people live in Wrenmouth, on a wedge of red sandstone between a river
        and a marsh. The railway came late and the main road never came at all, so the place has
        kept the shape that its fishing fleet gave it: wide at the waterfront, steep in the middle,
        and trailing off into orchards at the top.</p>
    </col>
    <col>
      <p>It is a working harbour still. Eleven boats land crab and sole on the quay, the yard
        launches a wooden hull most years, and the smell of oak smoke drifts along Net Loft Lane by
        breakfast. Visitors are welcome to watch any of this, and may well be handed the end of a
        rope if they stand too close.</p>
    </col>
  </row>
  <picture name="street"/>
  <row>
    <col>
      <h2>If you have only one day</h2>
      <p>Begin with coffee beside the slipway while the catch is weighed. Climb to the chapel
        before the sun gets round to the steps, come down through the market, and carry a picnic
        out along the sea wall.</p>
      <p>Give the afternoon to the mill if the tide is falling, or to the ferry if it is rising.
        Towards dusk, follow everybody else to the end of the pier and wait for the lamp to be
        lit.</p>
      <note>
        <h2>Why so many colours?</h2>
        <p>Each household once finished off the paint left over from its boat. A crew coming home
          could pick out their own front doors from beyond the bar, and the custom has outlived
          most of the boats.</p>
      </note>
    </col>
    <col>
      <table widths="6 1">
        <tr>In this guide | Page</tr>
        <tr><a href="#map">Finding your way around</a> | 2</tr>
        <tr><a href="#history">Salt, sails and one very wet night</a> | 3</tr>
        <tr><a href="#stairs">Up the Seven Stairs</a> | 4</tr>
        <tr><a href="#marsh">Out across the saltings</a> | 5</tr>
        <tr><a href="#museum">The Tide Mill Museum</a> | 6</tr>
        <tr><a href="#market">Market days and what to eat</a> | 7</tr>
        <tr><a href="#lighthouse">The light on Gannet Point</a> | 8</tr>
        <tr><a href="#festivals">Four good reasons to come back</a> | 9</tr>
        <tr><a href="#ferry">Crossing by ferry</a> | 10</tr>
        <tr><a href="#practical">Before you set out</a> | 11</tr>
      </table>
      <p>The information desk in the Custom House lends umbrellas, binoculars and crab lines, and
        asks only that you bring back the first two dry.</p>
    </col>
  </row>
  <p><b>Say it like a local.</b> Lean on the bird, swallow the rest, and mutter it into
    your collar.</p>
</page>
