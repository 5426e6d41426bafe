<page section="Practical notes">
  <h1>Before you set out</h1>
  <lead>Pack a jumper whatever the forecast says, leave the car behind if you can, and learn to read
    the tide. The rest can be sorted out when you get here.</lead>
  <row>
    <col>
      <h2>Arriving</h2>
      <p>Trains run hourly from the junction and take thirty-five minutes; sit on the left for the
        first glimpse of the estuary. Drivers should use the field beside the station, since the
        streets below were laid out for donkeys. A porter’s trolley will take heavy cases to any
        door for a small fee.</p>
      <h2>Sleeping</h2>
      <p>Choose between two inns, a dozen guest houses and a hostel in the former ice store, which
        is warmer than it sounds. Tents may be pitched under the fruit trees from May until
        picking begins. Ask how many steps lead to your room before deciding how much to bring.</p>
      <h2>Money and messages</h2>
      <p>The only cash machine is inside the post office. Mobile signal is strong on the hill and
        largely a rumour at sea level, but the library has free wireless and deep armchairs. Most
        shops shut early on Thursday.</p>
      <h2>If it rains</h2>
      <p>The boatyard has a viewing balcony, and the forty-seat cinema will put on a matinee for any
        five people who can agree on a film.</p>
    </col>
    <col>
      <picture name="tide"/>
      <caption>One tide takes about twelve and a half hours.</caption>
      <h2>Swimming and safety</h2>
      <p>Bathe between the yellow flags, in the hour before high water, when the sea has come in
        over warm sand. Never swim off the pier or on the ebb, which runs faster than you can. The
        surgery and the chemist share a porch in Orchard Road, and the harbour office is staffed
        day and night.</p>
      <h2>Being a good guest</h2>
      <p>Refill bottles at the pump, shut gates behind you, and tip crabs gently back where you
        found them. Many lanes pass within inches of a kitchen window; a nod is friendly, a
        photograph less so. Above all, do not feed the gulls. They remember faces, and they tell
        the others.</p>
    </col>
  </row>
  <picture name="farewell"/>
  <note>
    <p><b>One last practical note: you cannot get there.</b> Wrenmouth, its history and its
      timetables are made up, and the links lead to
      <a href="https://example.org/">example.org</a>, an address reserved for examples. The words
      and pictures were made for pARagraph and set in Source Serif Pro and Source Sans Pro.</p>
  </note>
</page>
