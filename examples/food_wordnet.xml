<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<!-- A toy wordnet. Two of its links are wrong on purpose: those of carrot and mozzarella. -->
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="food" label="A toy wordnet of food" language="en" email="nobody@example.org"
           license="https://www.apache.org/licenses/LICENSE-2.0" version="1">
    <LexicalEntry id="food-food-n">
      <Lemma writtenForm="food" partOfSpeech="n"/>
      <Sense id="food-food-n-1" synset="food-01-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-fruit-n">
      <Lemma writtenForm="fruit" partOfSpeech="n"/>
      <Sense id="food-fruit-n-1" synset="food-02-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-vegetable-n">
      <Lemma writtenForm="vegetable" partOfSpeech="n"/>
      <Sense id="food-vegetable-n-1" synset="food-03-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-bread-n">
      <Lemma writtenForm="bread" partOfSpeech="n"/>
      <Sense id="food-bread-n-1" synset="food-04-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-cheese-n">
      <Lemma writtenForm="cheese" partOfSpeech="n"/>
      <Sense id="food-cheese-n-1" synset="food-05-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-beverage-n">
      <Lemma writtenForm="beverage" partOfSpeech="n"/>
      <Sense id="food-beverage-n-1" synset="food-06-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-apple-n">
      <Lemma writtenForm="apple" partOfSpeech="n"/>
      <Sense id="food-apple-n-1" synset="food-07-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-pear-n">
      <Lemma writtenForm="pear" partOfSpeech="n"/>
      <Sense id="food-pear-n-1" synset="food-08-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-citrus_fruit-n">
      <Lemma writtenForm="citrus fruit" partOfSpeech="n"/>
      <Sense id="food-citrus_fruit-n-1" synset="food-09-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-carrot-n">
      <Lemma writtenForm="carrot" partOfSpeech="n"/>
      <Sense id="food-carrot-n-1" synset="food-10-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-lemon-n">
      <Lemma writtenForm="lemon" partOfSpeech="n"/>
      <Sense id="food-lemon-n-1" synset="food-11-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-orange-n">
      <Lemma writtenForm="orange" partOfSpeech="n"/>
      <Sense id="food-orange-n-1" synset="food-12-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-cabbage-n">
      <Lemma writtenForm="cabbage" partOfSpeech="n"/>
      <Sense id="food-cabbage-n-1" synset="food-13-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-onion-n">
      <Lemma writtenForm="onion" partOfSpeech="n"/>
      <Sense id="food-onion-n-1" synset="food-14-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-spinach-n">
      <Lemma writtenForm="spinach" partOfSpeech="n"/>
      <Sense id="food-spinach-n-1" synset="food-15-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-baguette-n">
      <Lemma writtenForm="baguette" partOfSpeech="n"/>
      <Sense id="food-baguette-n-1" synset="food-16-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-rye_bread-n">
      <Lemma writtenForm="rye bread" partOfSpeech="n"/>
      <Sense id="food-rye_bread-n-1" synset="food-17-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-cheddar-n">
      <Lemma writtenForm="cheddar" partOfSpeech="n"/>
      <Sense id="food-cheddar-n-1" synset="food-18-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-brie-n">
      <Lemma writtenForm="brie" partOfSpeech="n"/>
      <Sense id="food-brie-n-1" synset="food-19-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-tea-n">
      <Lemma writtenForm="tea" partOfSpeech="n"/>
      <Sense id="food-tea-n-1" synset="food-20-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-coffee-n">
      <Lemma writtenForm="coffee" partOfSpeech="n"/>
      <Sense id="food-coffee-n-1" synset="food-21-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-wine-n">
      <Lemma writtenForm="wine" partOfSpeech="n"/>
      <Sense id="food-wine-n-1" synset="food-22-n"/>
    </LexicalEntry>
    <LexicalEntry id="food-mozzarella-n">
      <Lemma writtenForm="mozzarella" partOfSpeech="n"/>
      <Sense id="food-mozzarella-n-1" synset="food-23-n"/>
    </LexicalEntry>
    <Synset id="food-01-n" ili="" partOfSpeech="n"/> <!-- food -->
    <Synset id="food-02-n" ili="" partOfSpeech="n"> <!-- fruit -->
      <SynsetRelation relType="hypernym" target="food-01-n"/>
    </Synset>
    <Synset id="food-03-n" ili="" partOfSpeech="n"> <!-- vegetable -->
      <SynsetRelation relType="hypernym" target="food-01-n"/>
    </Synset>
    <Synset id="food-04-n" ili="" partOfSpeech="n"> <!-- bread -->
      <SynsetRelation relType="hypernym" target="food-01-n"/>
    </Synset>
    <Synset id="food-05-n" ili="" partOfSpeech="n"> <!-- cheese -->
      <SynsetRelation relType="hypernym" target="food-01-n"/>
    </Synset>
    <Synset id="food-06-n" ili="" partOfSpeech="n"> <!-- beverage -->
      <SynsetRelation relType="hypernym" target="food-01-n"/>
    </Synset>
    <Synset id="food-07-n" ili="" partOfSpeech="n"> <!-- apple -->
      <SynsetRelation relType="hypernym" target="food-02-n"/>
    </Synset>
    <Synset id="food-08-n" ili="" partOfSpeech="n"> <!-- pear -->
      <SynsetRelation relType="hypernym" target="food-02-n"/>
    </Synset>
    <Synset id="food-09-n" ili="" partOfSpeech="n"> <!-- citrus fruit -->
      <SynsetRelation relType="hypernym" target="food-02-n"/>
    </Synset>
    <Synset id="food-10-n" ili="" partOfSpeech="n"> <!-- carrot -->
      <SynsetRelation relType="hypernym" target="food-02-n"/>
    </Synset>
    <Synset id="food-11-n" ili="" partOfSpeech="n"> <!-- lemon -->
      <SynsetRelation relType="hypernym" target="food-09-n"/>
    </Synset>
    <Synset id="food-12-n" ili="" partOfSpeech="n"> <!-- orange -->
      <SynsetRelation relType="hypernym" target="food-09-n"/>
    </Synset>
    <Synset id="food-13-n" ili="" partOfSpeech="n"> <!-- cabbage -->
      <SynsetRelation relType="hypernym" target="food-03-n"/>
    </Synset>
    <Synset id="food-14-n" ili="" partOfSpeech="n"> <!-- onion -->
      <SynsetRelation relType="hypernym" target="food-03-n"/>
    </Synset>
    <Synset id="food-15-n" ili="" partOfSpeech="n"> <!-- spinach -->
      <SynsetRelation relType="hypernym" target="food-03-n"/>
    </Synset>
    <Synset id="food-16-n" ili="" partOfSpeech="n"> <!-- baguette -->
      <SynsetRelation relType="hypernym" target="food-04-n"/>
    </Synset>
    <Synset id="food-17-n" ili="" partOfSpeech="n"> <!-- rye bread -->
      <SynsetRelation relType="hypernym" target="food-04-n"/>
    </Synset>
    <Synset id="food-18-n" ili="" partOfSpeech="n"> <!-- cheddar -->
      <SynsetRelation relType="hypernym" target="food-05-n"/>
    </Synset>
    <Synset id="food-19-n" ili="" partOfSpeech="n"> <!-- brie -->
      <SynsetRelation relType="hypernym" target="food-05-n"/>
    </Synset>
    <Synset id="food-20-n" ili="" partOfSpeech="n"> <!-- tea -->
      <SynsetRelation relType="hypernym" target="food-06-n"/>
    </Synset>
    <Synset id="food-21-n" ili="" partOfSpeech="n"> <!-- coffee -->
      <SynsetRelation relType="hypernym" target="food-06-n"/>
    </Synset>
    <Synset id="food-22-n" ili="" partOfSpeech="n"> <!-- wine -->
      <SynsetRelation relType="hypernym" target="food-06-n"/>
    </Synset>
    <Synset id="food-23-n" ili="" partOfSpeech="n"> <!-- mozzarella -->
      <SynsetRelation relType="hypernym" target="food-06-n"/>
    </Synset>
  </Lexicon>
</LexicalResource>
