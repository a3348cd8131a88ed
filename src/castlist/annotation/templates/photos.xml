<View>
  <Style>
    .story { position: sticky; top: 0; z-index: 20; max-height: 40vh; overflow: auto; background: var(--color-neutral-background, white); border-bottom: 1px solid #8886; padding-bottom: 6px; }
    .story .lsf-htx-richtext { line-height: 1.7; }
    .photos { display: grid; grid-template-columns: repeat(auto-fill, minmax(310px, 1fr)); gap: 8px 16px; }
    .photo:has(.photo-title :empty) { display: none; }
    .photo .lsf-label__hotkey, .photo .lsf-toolbar, .character .lsf-hint { display: none; }
    .photo .lsf-labels { margin: 2px 0; }
    .photo .lsf-label { margin: 0 3px 3px 0; }
    .photo .lsf-label__text { padding: 0; }
    .cast { display: grid; grid-template-columns: repeat(auto-fill, minmax(720px, 1fr)); gap: 2px; margin: 8px 0; }
    .character { display: flex; align-items: center; gap: 0 20px; padding-left: 8px; }
    .character .lsf-choices { margin: 0; }
  </Style>
  <Collapse>
    <Panel value="How to label">
      <Text name="help" selectionEnabled="false" value="A character is a person, animal or vehicle that takes part in the story, or several of them. Each has one label, the same in the words and in every photo. 1. Choose a label and select each name, noun phrase and pronoun that refers to them. 2. Choose the label above a photo and draw a box around the whole body. Box each member of a plural or group; a box may have both a member's label and the group's. Around five or more, draw one box, select it and tick 'five or more'. 3. Give each character 1 to 5 stars for their importance to the story, and say whether they are single, plural (friends) or a group (the team). To correct a region, select it, then drag it, choose another label or press Backspace."/>
    </Panel>
  </Collapse>
  <View className="story">
    <Labels name="mentions" toName="text">
      {% for label, colour in labels.items() %}
      <Label value="{{ label }}" background="{{ colour }}"/>
      {% endfor %}
    </Labels>
    <Text name="text" value="$text" showLabels="true"/>
  </View>
  <View className="photos">
    {% for photo in range(1, photos + 1) %}
    <View className="photo">
      <View className="photo-title">
        <Header value="$title{{ photo }}" size="5" style="margin: 6px 0 0"/>
      </View>
      <RectangleLabels name="boxes{{ photo }}" toName="img{{ photo }}" choice="multiple" canRotate="false" strokeWidth="3" opacity="0.1">
        {% for label, colour in labels.items() %}
        <Label value="{{ label }}" background="{{ colour }}"/>
        {% endfor %}
      </RectangleLabels>
      <Image name="img{{ photo }}" value="$img{{ photo }}" maxHeight="360px" zoomControl="false" selectionControl="false"/>
      <Choices name="crowd{{ photo }}" toName="img{{ photo }}" choice="multiple" perRegion="true">
        <Choice value="five or more"/>
      </Choices>
    </View>
    {% endfor %}
  </View>
  <View className="cast">
    {% for label, colour in labels.items() %}
    <View className="character" style="border-left: 6px solid {{ colour }}">
      <Header value="{{ label }}" size="5" style="margin: 0; width: 2em"/>
      <Rating name="stars-{{ label }}" toName="text" maxRating="5" size="small"/>
      {% for question, choices in answers.items() %}
      <Choices name="{{ question }}-{{ label }}" toName="text" choice="single-radio" showInline="true">
        {% for choice in choices %}
        <Choice value="{{ choice }}"/>
        {% endfor %}
      </Choices>
      {% endfor %}
    </View>
    {% endfor %}
  </View>
{% include "checked.xml" %}
</View>
