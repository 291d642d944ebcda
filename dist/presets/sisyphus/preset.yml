name: Sisyphus
description: Plans the work, hands it to specialists and checks what they bring back. 规划任务、分派给专家并核验结果。
order: 10
