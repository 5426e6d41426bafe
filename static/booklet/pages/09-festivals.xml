<page section="Through the year">
  <h1>Four good reasons to come back</h1>
  <lead>Every season has its festival. None was invented for visitors, all are free, and each ends
    with soup being ladled out of something enormous.</lead>
  <row>
    <col>
      <picture name="spring"/>
      <h2>April · Kite Sunday</h2>
      <p>Sailmakers used to test their apprentices by giving them an armful of offcuts and an
        afternoon to make it fly. These days several hundred kites go up from the meadow above the
        orchards, just as the blossom opens. Prizes are awarded for the highest, the smallest and
        the most unlikely. A workshop in the school supplies canes, paper and glue to anyone who
        turns up empty-handed.</p>
    </col>
    <col>
      <h2>July · The Mud Regatta</h2>
      <p>Morning brings serious racing, as the old red-sailed luggers thrash round the bay with
        their rails under. After lunch the harbour drains, and the same crews contest the same
        trophy on foot, dragging a dinghy through a quarter of a mile of knee-deep ooze. The fire
        brigade rinses the finishers. Spectators in the front row should not wear white.</p>
      <picture name="summer"/>
    </col>
  </row>
  <row>
    <col>
      <picture name="autumn"/>
      <h2>October · Pressing Week</h2>
      <p>A horse-drawn press tours the upper streets, stopping wherever a basket has been left on
        the step. Windfalls from every garden go into one vat, and the juice is shared out by the
        jug. On the final evening last year’s barrel is tapped, judged to be not quite as good as
        the one before, and finished.</p>
    </col>
    <col>
      <h2>December · Night of Small Boats</h2>
      <p>On the longest night the street lamps are switched off. Families come down the hill
        carrying paper vessels, each with a candle stub for a mast, and set them on the black water
        in silence. When the furthest has passed the pier head, the band strikes up and the dancing
        goes on until the bakers leave for work.</p>
      <picture name="winter"/>
    </col>
  </row>
  <note>
    <p><b>Exact dates depend on the moon</b> and are fixed each New Year by a committee with an
      almanac. Beds sell out quickly, so consult
      <a href="https://example.org/wrenmouth/events">example.org/wrenmouth/events</a> well ahead.</p>
  </note>
</page>
