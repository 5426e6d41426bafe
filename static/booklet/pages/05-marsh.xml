<page section="Second walk">
  <h1>Out across the saltings</h1>
  <lead>Four level miles of creek, reed and birdsong. Allow half a day, wear boots that you are not
    fond of, and set off as the water starts to drop.</lead>
  <row>
    <col>
      <p>Follow the waterfront west, over the mill sluice, until the cobbles give way to a grassy
        bank. The town falls silent behind you surprisingly soon. To the right lie grazing meadows;
        to the left, a maze of silver channels that is redrawn by every winter’s storms. In July
        the whole expanse turns purple with sea lavender.</p>
    </col>
    <col>
      <p>At the second gate a boardwalk strikes out towards a hut on stilts. The low mounds on
        either side are all that remains of the medieval salt works. Beyond the hut, white posts
        lead round by Cockle Hard and back to the bank. Stay close to them, however firm the short
        cut may appear.</p>
    </col>
  </row>
  <picture name="marsh"/>
  <row>
    <col>
      <picture name="curlew"/>
      <h2>Curlew</h2>
      <p>Tall, brown and usually heard first. That long curved bill reaches worms which no other
        wader can, and its rising, bubbling call carries for a mile on a still evening.</p>
    </col>
    <col>
      <picture name="oystercatcher"/>
      <h2>Oystercatcher</h2>
      <p>Dressed for dinner and permanently outraged. Noisy parties work along the edge of the ebb,
        hammering at mussels or prising them open with a twist.</p>
    </col>
    <col>
      <picture name="egret"/>
      <h2>Little egret</h2>
      <p>A recent arrival, now quite at home. Watch it shuffle one yellow foot in the shallows to
        startle a shrimp, then freeze as though nothing had happened.</p>
    </col>
  </row>
  <p>Winter is the time for numbers, when dark geese arrive from the Arctic in their thousands and
    mutter on the mud all night. Add whatever you see to the logbook in the hut. Entries go back to
    1953 and include one flamingo, twice underlined.</p>
  <note>
    <p><b>Mind the flood.</b> The outer path is covered for two hours either side of high water,
      and the creeks behind you fill first. If the bell on the hut starts ringing, a float has
      lifted it: turn for home. Dogs must be on a lead from April to August, when eggs lie in the
      open.</p>
  </note>
</page>
