  <Choices name="checked" toName="text" choice="multiple" required="true"
           requiredMessage="Tick the last box when you have checked the whole task.">
    <Choice value="I have checked all of this task" hotkey="shift+enter"/>
  </Choices>
