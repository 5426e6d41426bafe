<page section="Timetable">
  <h1>Crossing by ferry</h1>
  <lead>By road, the other side of the river is twenty-six miles away. Aboard the Dabchick it is
    twelve minutes, and somebody brings round a tin of biscuits.</lead>
  <row>
    <col><picture name="ferry"/></col>
    <col>
      <h2>Where she goes</h2>
      <p>The first call is <b>Far Staithe</b>, a row of cottages with a pottery and a path through
        bluebell woods. Most sailings continue to <b>Tern Island</b>, which has dunes, a ruined
        fort and the best swimming on this coast. There is no shop there and little shade, so take
        water, a hat and more sandwiches than seems reasonable.</p>
    </col>
  </row>
  <h2>Daily sailings, April to October</h2>
  <table widths="4 4 4 4 10">
    <tr>Town Quay | Far Staithe | Tern Island | Back in town | Good to know</tr>
    <tr><b>07.10</b> | 07.22 | no call | 07.40 | Carries the post and the school run</tr>
    <tr><b>08.45</b> | 08.57 | 09.20 | 09.50 | Quietest for birdwatchers</tr>
    <tr><b>10.15</b> | 10.27 | 10.50 | 11.20 | Waits for the train, within reason</tr>
    <tr><b>12.00</b> | on request | 12.30 | 13.00 | Busy in August; queue early</tr>
    <tr><b>14.05</b> | 14.17 | 14.40 | 15.35 | Returns the long way, past the seals</tr>
    <tr><b>16.30</b> | 16.42 | 17.05 | 17.35 | Last boat off the island</tr>
    <tr><b>19.20</b> | 19.32 | no call | 20.15 | Sunset trip, Fridays with a fiddle band</tr>
  </table>
  <row>
    <col>
      <h2>Fares</h2>
      <p>Pay on deck, by cash or card. A return costs £4 across the river or £9 to the island, and
        half that for anyone under sixteen. Bicycles, prams and dogs travel free. Sheep are still
        listed at a penny a head, but please telephone first.</p>
    </col>
    <col>
      <h2>Calling the boat</h2>
      <p>To be collected from the far bank, swing the wooden signal on the jetty round until its
        white face points at the town. Remember to turn it back as you board, or the skipper will
        make a second journey and mention it for years.</p>
    </col>
    <col>
      <h2>Wind and winter</h2>
      <p>A black cone hoisted at the pier means that it is too rough to sail. From November only the
        first three crossings run. At very low water you may be landed on the beach, down a plank,
        with as much dignity as can be managed.</p>
    </col>
  </row>
  <note>
    <p><b>Missed the last one?</b> A green hut behind the fort holds blankets, cocoa and a radio.
      The harbour launch will fetch you for a donation to the lifeboat.</p>
  </note>
  <p>Changes are chalked on the waiting room door by seven each morning, and posted soon afterwards
    at <a href="https://example.org/wrenmouth/ferry">example.org/wrenmouth/ferry</a>.</p>
</page>
