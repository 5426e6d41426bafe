<page section="A visitor’s guide">
  <title>Wrenmouth</title>
  <lead>Seven stairs, one tide mill and a great deal of sky: how to spend a day, a weekend or a
    whole slow summer in the small harbour town where the river runs out of land.</lead>
  <picture name="cover"/>
  <row>
    <col>
      <h2>Come for the water</h2>
      <p>Twice a day the sea walks two miles up the estuary, lifts every boat off the mud and
        knocks politely at the steps of the Custom House. Then it thinks better of the idea and
        leaves. Everything here, from the ferry to the first batch of bread, is arranged around
        that visit.</p>
    </col>
    <col>
      <h2>Stay for the streets</h2>
      <p>Behind the quay, painted houses climb the hill in no particular order. You will find a
        market under striped awnings, a museum that still grinds its own flour, and lanes so
        narrow that neighbours share a washing line. Getting lost takes ten minutes and is warmly
        recommended.</p>
    </col>
    <col>
      <h2>Take this with you</h2>
      <p>Inside are a <a href="#map">town map</a>, two walks, eight centuries of history and the
        times of the last boat home. We have also said where to shelter when it rains, what to
        order for lunch, and which bench catches the evening sun after all the others have lost
        it.</p>
    </col>
  </row>
  <note>
    <p><b>Wrenmouth is an invented town.</b> This booklet is the sample for pARagraph, which
      recognises a printed page from the arrangement of its words. Print it, or show it on a
      screen, and point the camera at any part of any page.</p>
  </note>
</page>
