<View>
  <Style>
    .before { display: flex; flex-direction: column-reverse; height: 290px; overflow: auto; opacity: 0.7; }
    .now { min-height: 90px; border-left: 6px solid #d62728; padding: 8px 12px; margin: 8px 0; }
    .now .lsf-htx-richtext { font-size: 20px; line-height: 1.5; }
  </Style>
  <Header value="$episode, sentence $sentence" size="5"/>
  <View className="before">
    <Text name="before" value="$before" encoding="base64unicode" selectionEnabled="false"/>
  </View>
  <View className="now">
    <Text name="text" value="$text" encoding="base64unicode" selectionEnabled="false"/>
  </View>
  <Header value="From what you know so far, does this sentence mention the perpetrator?" size="5"/>
  <Choices name="guess" toName="text" choice="single-radio" showInline="true" required="true" requiredMessage="Answer yes or no.">
    <Choice value="no" hotkey="n"/>
    <Choice value="yes" hotkey="y"/>
  </Choices>
  <Header value="Which case is it about?" size="5"/>
  <Choices name="case" toName="text" choice="single-radio" showInline="true" required="true" requiredMessage="Choose a case, or none.">
    {% for case in range(1, cases + 1) %}
    <Choice value="{{ case }}" hotkey="{{ case }}"{% if cases == 1 %} selected="true"{% endif %}/>
    {% endfor %}
    <Choice value="{{ no_case }}" hotkey="0"/>
  </Choices>
</View>
