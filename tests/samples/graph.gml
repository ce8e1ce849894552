# Two triangles
graph [
  directed 0
  node [ id 1 label "Ann Lee" truth "a" graphics [ x 10 ] ]
  node [ id 2 label "Bob" truth "a" graphics [ x 20 ] ]
  node [ id 3 label "Zo&#235;" truth "a" graphics [ x 30 ] ]
  node [ id 4 label "Dee &amp; Co" truth "b" graphics [ x 40 ] ]
  node [ id 5 label "Eve" truth "b" graphics [ x 50 ] ]
  node [ id 6 label "Finn" truth "b" graphics [ x 60 ] ]
  edge [ source 1 target 2 weight 2 ]
  edge [ source 1 target 3 weight 1.5 ]
  edge [ source 2 target 3 weight 3 ]
  edge [ source 3 target 4 weight 0.25 ]
  edge [ source 4 target 5 weight 1200.5 ]
  edge [ source 4 target 6 weight 1 ]
  edge [ source 5 target 6 weight 4 ]
]
