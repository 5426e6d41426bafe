<page section="Food and drink">
  <h1>Market days and what to eat</h1>
  <lead>Come hungry and come early. Most of what is on sale was still in the sea, the soil or the
    oven when you went to bed.</lead>
  <p>On Tuesdays, Fridays and Saturdays the square fills with awnings before it is properly light.
    Nothing may be sold until the hall bell rings at eight, a rule from the charter of 1352 that
    produces a curious quarter of an hour in which everyone stands very near the thing they want.
    By one o’clock the cobbles have been hosed down and the gulls are going over the accounts.</p>
  <picture name="market"/>
  <row>
    <col>
      <h2>Fill a basket</h2>
      <p>Fish is on the shady north side, laid out on slate with the name of the boat chalked
        above. Growers from up the valley take the middle rows, bringing asparagus in May, cherries
        in July and nineteen sorts of pear from September onwards. Cheese, honey and bread shelter
        under the arches.</p>
      <p>Haggling is thought rude, but lingering is not, and often has the same effect. Bring your
        own bag and some coins for the smaller tables.</p>
    </col>
    <col>
      <h2>Pull up a chair</h2>
      <p><b>The Blue Bucket</b> serves whatever came ashore that morning at one long table, and
        closes when it has gone. <b>The Slack Water</b> is the inn for a fire, a pint of perry and
        an argument about knots.</p>
      <p>For a celebration, reserve the window at <b>The Sail Loft</b>, where five courses are
        gathered within sight of your seat. Vegetarians do best at <b>Glasshouse</b>, among the
        vines behind the station.</p>
    </col>
  </row>
  <table widths="3 8 3">
    <tr>Ask for | What you will get | At its best</tr>
    <tr><b>Ebb loaf</b> | Dark, chewy bread of mill flour, proved for exactly one tide | Before noon</tr>
    <tr><b>Pilot’s pocket</b> | Smoked haddock and leek in pastry, shaped to fit a coat | On a cold pier</tr>
    <tr><b>Green butter</b> | Churned with samphire and melted over new potatoes | June to August</tr>
    <tr><b>Drowned pear</b> | Baked slowly in cider, then lost under cream | After the first frost</tr>
    <tr><b>Wren’s eggs</b> | Tiny speckled toffees with a flake of salt inside | On the train home</tr>
  </table>
  <p>The recipes are no secret, although no two kitchens agree on them. A selection, with the
    disputes left in, is at
    <a href="https://example.org/wrenmouth/recipes">example.org/wrenmouth/recipes</a>.</p>
</page>
