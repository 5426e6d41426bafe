<plate section="Regatta day">
  <picture name="regatta"/>
</plate>
