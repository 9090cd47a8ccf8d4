aspects:
  stability:
    about: whether it works without crashes and errors
    seeds: [crash, bug, freeze, error, reliable]
  speed:
    about: how quickly it starts and responds
    seeds: [loading, lag, slow, fast]
  ease of use:
    about: how easy it is to find things and get them done
    seeds: [navigation, menu, intuitive, confusing]
  design:
    about: how it looks
    seeds: [interface, layout, icons, theme]
  features:
    about: what it can do, and what it lacks
    seeds: [option, function, tool, search]
  account:
    about: signing up and signing in
    seeds: [login, password, sign in, verification]
  ads:
    about: how much advertising it shows
    seeds: [advert, advertising, pop-up]
  price:
    about: what it costs, and whether it is worth it
    seeds: [subscription, premium, payment, expensive, free]
  support:
    about: help from its makers
    seeds: [customer service, response, help desk]
