<View>
  <Style>
    .roles { position: sticky; top: 0; z-index: 20; background: var(--color-neutral-background, white); padding-top: 1px; }
    .page .lsf-htx-richtext { line-height: 1.8; }
  </Style>
  <Header value="$episode, from sentence $sentence" size="5"/>
  <Collapse>
    <Panel value="How to label">
      <Text name="help" selectionEnabled="false" value="Do this when you know how the story ends. Mark every name, pronoun and noun that refers to a person: perpetrator if they prove to have done it, suspect if they were suspected and did not, and other for everyone else. Of a longer phrase, mark only the name or the main noun. Scene titles and speakers' labels need no marks. To correct a mark, select it, then choose another label or press Backspace."/>
    </Panel>
  </Collapse>
  <View className="roles">
    <Labels name="words" toName="text">
      {% for role in roles %}
      <Label value="{{ role }}" hotkey="{{ loop.index }}" background="{{ loop.cycle('#d62728', '#ffbf00', '#1f77b4') }}"/>
      {% endfor %}
    </Labels>
  </View>
  <View className="page">
    <Text name="text" value="$text" granularity="word" showLabels="true"/>
  </View>
{% include "checked.xml" %}
</View>
