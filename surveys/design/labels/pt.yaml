# Portuguese, by the names in names.py. Model-written, and not validated.

continue: Continuar
agree: Concordo, começar
decline: Não quero participar
'yes': Sim
'no': Não
dont-know: Não sei
progress: Página {number} de {total}
language-menu: Idioma
withdraw: Desistir e apagar minhas respostas
preview: "Pré-visualização: estas respostas não contam."
finish-by: O estudo foi encerrado, mas você pode terminar até {time}.
sent-twice: A página enviada já estava salva, por isso suas primeiras respostas foram mantidas.
before-title: Primeiro, algumas perguntas
list-title: O que você acha desta lista?
pair-title: Compare estas duas listas
items-title: Sobre cada sugestão
end-title: Últimas perguntas
optional: (opcional)
slider-prompt: Mova o controle para responder.
no-answer: Sem resposta
asked-once: Perguntamos sobre cada sugestão apenas uma vez.
show-lists: Ver as sugestões
back-to-questions: Voltar às perguntas
list-name: Lista {name}
only-list: Sua lista
more: Mais
less: Menos
read: Ler
open-link: Abrir o link
close: Fechar
close-tab: Feche esta aba para voltar ao estudo.
choose-title: O que você escolheria?
choose-exactly: Escolha {count}.
choose-up-to: Escolha até {count}.
choose-between: Escolha de {least} a {most}.
none: Nenhuma destas opções
chosen-count: 'Seleção:'
your-choice: Sua escolha
quoted-title: “{title}”
joined-titles: '{titles} e {last}'
picks-title: Do que você gosta?
pick-at-least: Escolha aquilo de que gosta (pelo menos {wanted}).
rate-at-least: Avalie o que você conhece (pelo menos {wanted}).
picks-purpose: Suas sugestões serão feitas a partir disso.
still-to-choose: 'Falta escolher:'
search-box: Buscar por título
search: Buscar
search-results: Resultados da busca
nothing-found: Nada foi encontrado. Tente menos palavras ou outras.
picked: Sua seleção
browse: Explorar
show-earlier: Anteriores
show-others: Ver mais
remove: Remover
outside-title: Experimente este sistema de recomendação
outside-text: Ele fica em outro site. Quando terminar, volte aqui para as perguntas.
outside-open: Abrir o sistema
outside-done-title: Você terminou de experimentar?
outside-again: Abrir de novo
outside-lost: Para continuar, volte à página do estudo ou abra seu link novamente.
outside-questions-title: O que você achou?
waiting-title: Preparando suas sugestões
waiting-text: Isso leva alguns segundos. A página avança sozinha.
late-title: Suas sugestões não chegaram
late-text: A falha é nossa, não sua, e suas respostas até aqui estão salvas.
try-again: Tentar novamente
welcome-back-title: Que bom que você voltou
welcome-back-text: Suas respostas até aqui estão salvas. Se ainda houver vaga, você continua de onde parou.
saved-title: Esta página já está salva
saved-text: As respostas não podem ser alteradas. Continue de onde parou.
errors: Revise as perguntas marcadas abaixo. Suas outras respostas foram mantidas.
error-prefix: 'Erro:'
required: Por favor, responda a esta pergunta.
invalid-choice: Escolha uma das respostas.
too-few: Escolha mais {missing}.
too-many: Escolha {excess} a menos.
exclusive: Não é possível marcar “{choice}” junto com outras respostas.
same-rank: Dê a cada lista uma posição diferente.
not-a-number: Digite um número.
too-low: O valor deve ser no mínimo {limit_value}.
too-high: O valor deve ser no máximo {limit_value}.
too-long: Escreva no máximo {limit_value} caracteres (agora são {show_value}).
bad-character: O texto contém um caractere não permitido.
fault-title: Algo deu errado do nosso lado
fault-text: As páginas anteriores estão salvas. Aguarde um momento e recarregue esta página para enviá-la de novo.
complete-title: Agradecemos sua participação
complete-text: Suas respostas foram salvas.
debrief-title: Sobre este estudo
keep-address: Guarde o endereço desta página caso queira desistir mais tarde.
screened-out-title: Agradecemos seu interesse
screened-out-text: Este estudo procura outro grupo de pessoas.
full-title: Não há mais vagas neste estudo
full-text: Agradecemos seu interesse. Pode surgir uma vaga mais tarde.
check-again: Verificar novamente
declined-title: Você não vai participar
declined-text: Tudo bem. Você pode fechar esta página.
reconsider: Mudei de ideia e quero participar
withdraw-title: Desistir deste estudo?
withdraw-text: Todas as suas respostas serão apagadas e retiradas dos resultados. Não é possível desfazer.
withdraw-series: Isto vale também para as outras vezes em que você participou, e você não receberá mais convites.
next-session: Começar a próxima sessão
next-session-at: Sua próxima sessão abre em {time}. Guarde o endereço desta página e volte a ela nessa hora.
go-back: Não, voltar
withdrawn-title: Você desistiu do estudo
withdrawn-text: Suas respostas foram apagadas.
failed-title: Não conseguimos preparar suas sugestões
failed-text: Pedimos desculpas. A falha é nossa e, se houver recompensa pela participação, ela continua sendo sua.
reward-offer: "Recompensa por concluir o estudo: {reward}"
reward: Sua recompensa
voucher: Seu vale
voucher-due: Seu vale aparecerá nesta página assim que houver mais.
voucher-held: Seu vale aparecerá nesta página depois que a equipe de pesquisa verificar as participações. Guarde o endereço.
voucher-elsewhere: O vale aparece no link pessoal de quem participa.
completion-code: Seu código de conclusão
finish: Concluir e voltar
give-back: Volte ao site de onde você veio e devolva ou cancele lá sua participação. Não é preciso código para isso.
not-open-title: Este estudo ainda não começou
not-open-text: Volte depois de {time}.
closed-title: Este estudo foi encerrado
closed-text: Ele não recebe mais respostas.
expired-title: Este link não é válido ou expirou
no-id-title: Falta neste link seu identificador de participante
open-again: Abra o estudo novamente a partir do seu convite.
elsewhere-title: Você já começou
elsewhere-text: Continue no navegador em que você começou.
crowded-title: Pessoas demais entraram pela sua rede
crowded-text: Tente novamente daqui a uma hora.
invitation-subject: "Convite: {title}"
invitation-text: Gostaríamos de saber sua opinião sobre algumas sugestões, para o nosso estudo “{title}”.
reminder-subject: "Lembrete: {title}"
reminder-text: Ainda dá tempo de participar de “{title}”. Se você já começou, pode continuar de onde parou.
session-subject: 'Sua próxima sessão: {title}'
session-text: Obrigado por participar de “{title}”. Sua próxima sessão está pronta.
private-link: Este link é só seu; por favor, não o repasse.
mail-footer: "Para não receber mais convites nossos: {link}"
not-found-title: Página não encontrada
not-found-text: Verifique se o link está completo.
unsubscribe: Cancelar inscrição
unsubscribe-title: Deixar de receber convites?
unsubscribe-text: Nenhum estudo deste site voltará a lhe enviar e-mails.
unsubscribed-title: Sua inscrição foi cancelada
comma: ', '
consent: Vamos mostrar sugestões de {items} e perguntar o que você acha delas. A participação é voluntária. Suas respostas são analisadas sob um pseudônimo. Você pode parar a qualquer momento e pedir que sejam apagadas.
consent-series: Se você participar mais de uma vez, suas respostas serão ligadas sob esse pseudônimo.
consent-user-id: A equipe deste estudo também pode ligar suas respostas ao seu identificador de usuário.
instructions: Não há respostas certas ou erradas. Críticas são bem-vindas e nunca afetam qualquer recompensa.
debrief: Este estudo compara métodos de fazer sugestões. Não dissemos qual método gerou cada lista, para que apenas as próprias sugestões fossem avaliadas.
