<page section="Town map">
  <h1>Finding your way around</h1>
  <p>There is one rule, and children here learn it before they can read: downhill leads to the
    harbour. The old town is barely half a mile across, so nothing on this map is more than twenty
    minutes from anything else, even allowing for steps, shop windows and cats that want
    attention.</p>
  <row widths="5 2">
    <col>
      <picture name="map"/>
      <caption>The estuary at half tide. Dashes mark the ferry, dots the path over the
        marsh.</caption>
    </col>
    <col>
      <h2>Three quarters</h2>
      <p><b>The Strand</b> is the flat strip by the water, all sheds, ropes and places to eat.</p>
      <p><b>Middle Town</b> gathers round the square and has most of the shops. Its alleys are
        called <i>slips</i>, with good reason after rain.</p>
      <p><b>Overhill</b> was built by captains who wished to see the sea without smelling it. Go
        there for walled gardens, pear trees and quiet.</p>
      <p>All three meet at the pump, as sooner or later will you.</p>
    </col>
  </row>
  <row>
    <col>
      <p><b>1 Custom House.</b> Information, left luggage and the starting point for both of our
        walks. Look for the gilded wren on the weathervane.</p>
      <p><b>2 Corn Hall.</b> Home of the tide clock and, on three mornings a week, the
        <a href="#market">market</a>. Concerts are held upstairs in winter.</p>
      <p><b>3 Pilots’ Chapel.</b> The highest roof in town, whitewashed every spring because ships
        still steer by it. The door is never locked.</p>
    </col>
    <col>
      <p><b>4 Tide Mill.</b> Now the <a href="#museum">museum</a>, with a tea room on the edge of
        its seven-acre pond.</p>
      <p><b>5 Gannet Point.</b> A striped tower, a shingle beach and the only spot from which you
        can see the whole bay at once.</p>
      <p><b>6 Railway station.</b> The end of the branch line. Leave by the garden gate and follow
        the brass fish set into the pavement to reach the quay.</p>
    </col>
  </row>
  <note>
    <p><b>A word about addresses.</b> Houses were numbered in the order in which they were built,
      so in Fore Street 9 stands between 41 and 2. Ask for the colour of the door instead, as the post
      office has done since it gave up in 1902.</p>
  </note>
</page>
