function grader_run()
  % Loads the student's file and makes the rubric's calls, with the same record as runners/module.py keeps.
  crash_dumps_octave_core(false);
  run.folder = fileparts(pwd());
  request = read_json(run, 'request');
  run.entry = request.entry;
  grader_matlab();
  rng(str2double(getenv('PYTHONHASHSEED')));
  cellfun(@(name) grader_watch('begin', name), items(request.watch));

  emit(run, 'Begin', '"step": "import"');
  handles = {};
  ended = '';
  try
    handles = grader_submission();
  catch failure
    ended = [', ' outcome(run, failure)];
  end
  emit(run, 'Returned', [sprintf('"batch": %d', request.loading) ended]);

  make_calls(run, request, request.calls, handles, {''});
  if request.hidden_calls
    if request.confined
      kill(getpid(), SIG().STOP);
    else
      emit(run, 'Begin', '"step": "hidden calls"');
    end
    make_calls(run, request, read_json(run, 'calls'), handles, {'', 'hidden '});
  end
  emit(run, 'Begin', '"step": ""');
end

function make_calls(run, request, batches, handles, skipped_as)
  names = cellfun(@func2str, handles, 'UniformOutput', false);
  for batch = items(batches)
    name = batch{1}.function;
    index = find(strcmpi(names, name), 1);
    if isempty(index) && strcmp(name, request.main)
      index = find(cellfun(@isempty, regexp(names, '^grader_submission', 'once')), 1);
    end
    skips = intersect(strcat(skipped_as, batch{1}.step), fieldnames(request.skip));
    number = sprintf('"batch": %d', batch{1}.number);
    for each = items(batch{1}.cases)
      if ~isempty(skips)
        emit(run, 'Returned', sprintf('%s, "ending": "%s"', number, request.skip.(skips{1})));
      elseif isempty(index)
        emit(run, 'Returned', [number ', "ending": "missing"']);
      else
        emit(run, 'Begin', sprintf('"step": "%s"', batch{1}.step));
        place = sprintf('"stack": %s', places(struct('file', 'grader_submission.m', 'line', line_of(request, names{index}))));
        emit(run, 'Returned', [number ', ' place ', ' call(run, handles{index}, each{1})]);
      end
    end
  end
end

function line = line_of(request, name)
  line = 1;
  if isfield(request.lines, name)
    line = request.lines.(name);
  end
end

function fields = call(run, handle, given)
  cd(fullfile(run.folder, 'work'));
  for name = fieldnames(given.files)'
    file = fopen(name{1}, 'w');
    fwrite(file, __base64_decode_bytes__(given.files.(name{1})));
    fclose(file);
  end
  inputs = eval(given.arguments);
  outputs = cell(1, abs(nargout(handle)));
  failure = [];
  lastwarn('');
  output = evalc('try, [outputs{:}] = handle(inputs{:}); catch failure, end');
  if ~isempty(lastwarn())
    output = without_warnings(run, output);
  end
  for drawn = items(grader_figures())
    emit(run, 'Figure', drawn{1}(2:end - 1));
  end
  for called = grader_watch('take')'
    % The first two frames are the watcher's own. A call from a library's function is not the student's.
    if is_students(called{2}(3).file)
      emit(run, 'Call', sprintf('"name": "matlab.%s", "stack": %s', called{1}, places(called{2})));
    end
  end
  if numel(output) > 32000
    output = [output(1:16000) "\n[...]\n" output(end - 15999:end)];
  end
  if isempty(failure)
    fields = ['"value": ' grader_encode(outputs, 'outputs')];
  else
    fields = outcome(run, failure);
  end
  fields = [fields ', "output": ' text(output)];
end

function output = without_warnings(run, output)
  pattern = 'warning: ([^\n]*)\n(?:warning: called from\n((?:    [^\n]*\n)*)\n?)?';
  [found, rest] = regexp(__u8_validate__(output), pattern, 'tokens', 'split');
  output = [rest{:}];
  for each = found(1:min(end, 20))
    lines = regexp(each{1}{end}, 'grader_submission\S* at line (\d+)', 'tokens');
    stack = struct('file', 'grader_submission.m', 'line', num2cell(str2double([lines{:}])));
    emit(run, 'Warned', sprintf('"message": %s, "stack": %s', text(each{1}{1}(1:min(end, 500))), places(stack)));
  end
end

function fields = outcome(run, failure)
  if strcmp(failure.identifier, 'Octave:bad-alloc') || strncmp(failure.message, 'out of memory', 13)
    fields = '"ending": "memory"';
    return;
  end
  raised_in = 'Octave';
  if ~isempty(failure.stack) && is_students(failure.stack(1).file)
    raised_in = '';
  end
  message = strrep(failure.message(1:min(end, 1000)), [fullfile(run.folder, 'work') filesep()], '');
  % Octave has one message for an index below 1, which MATLAB refuses too, and for a fraction, which it may take.
  message = regexprep(message, '^([^:]*[(,](?:0|-\d+)(?:,_)*\)|\w+(?:0|-\d+)): subscripts must be.*', ...
                      '$1: out of bound; indices start at 1');
  if isempty(raised_in) && is_variable(run, regexp(message, '^''(\w+)'' undefined', 'tokens', 'once'), failure.stack(1).line)
    message = [message ' as a variable'];
  end
  accidental = merge(isempty(raised_in) && strncmp(failure.identifier, 'Octave:', 7), 'true', 'false');
  fields = sprintf(['"ending": "crash", "crash": {"event": "Crash", "kind": %s, "message": %s, "stack": %s, ' ...
                    '"raised_in": "%s", "accidental": %s, "versions": {"Octave": "%s"}}'], ...
                   text(failure.identifier), text(message), places(failure.stack), raised_in, accidental, version());
end

function sure = is_variable(run, name, line)
  % Whether an undefined name cannot be a function that only MATLAB has.
  sure = ~isempty(name) && isempty(__unimplemented__(name{1}));
  if sure
    code = fileread(fullfile(run.folder, 'work', 'grader_submission.m'));
    lines = strsplit(code, "\n", 'CollapseDelimiters', false);
    called = regexp(lines{min(max(line, 1), end)}, ['^\s*' name{1} '\>|\<' name{1} '\s*[(.]'], 'once');
    sure = isempty(called) || ~isempty(regexp(code, ['\<' name{1} '\s*=[^=]'], 'once'));
  end
end

function own = is_students(file)
  own = ~isempty(regexp(file, 'grader_submission\.m$', 'once'));
end

function json = places(stack)
  stack = stack(arrayfun(@(frame) is_students(frame.file) && frame.line > 0, stack));
  each = arrayfun(@(frame) sprintf('{"file": "grader_submission.m", "line": %d}', frame.line), ...
                  stack(1:min(end, 8)), 'UniformOutput', false);
  json = ['[' strjoin(each(:)', ', ') ']'];
end

function json = text(characters)
  json = jsonencode(__u8_validate__(strrep(characters, char(0), ' ')));
end

function emit(run, event, fields)
  % The file is opened anew, since students call fclose('all').
  entry = text(run.entry);
  file = fopen(fullfile(run.folder, 'record'), 'a');
  fputs(file, ['{"event": "' event '", ' strrep(fields, 'grader_submission.m', entry(2:end - 1)) "}\n"]);
  fclose(file);
end

function value = read_json(run, name)
  value = jsondecode(fileread(fullfile(run.folder, name)), 'makeValidName', false);
end

function row = items(list)
  % jsondecode makes a list into a cell, a struct array or an empty matrix.
  if ~iscell(list)
    list = num2cell(list);
  end
  row = list(:)';
end
