- insert:
    - id: sisyphus
      name: dsh-sisyphus
